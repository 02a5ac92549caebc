// Tells normal maps and depths from colours, by what a shader does with their texels.
#pragma once

#include <map>

#include "check/test_data.h"
#include "reference/dxbc/dataflow.h"

namespace glassproof {

// By slot. It leaves out those that hold colours.
std::map<Word, TestData::Kind> KindsOfPictures(const dxbc::Program& program,
                                               const dxbc::Dataflow& flow);

}  // namespace glassproof

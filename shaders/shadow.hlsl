// One panel's shadow, as a pass of its own.
#include "common.hlsli"
#include "panel.hlsli"

float4 Shade(int2 pixel) { return Shadow(lone_panel, LoneExtras(), pixel); }

#include "entry.hlsli"

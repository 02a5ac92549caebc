// The precompiled header of a project that does not define NOMINMAX. MinGW's C++ library defines it
// unasked, and cannot itself be read with min and max as macros, so they are defined after it.
#include <bits/stdc++.h>
#include <windows.h>
#include <windowsx.h>

#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))

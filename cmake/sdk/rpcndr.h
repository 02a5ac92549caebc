// Stands before MinGW's rpcndr.h, which windows.h and every COM header include, and adds the macros
// of Microsoft's SDK that MinGW lacks. Those that no program would choose as a name are left out.
#include_next <rpcndr.h>

// From rpcndr.h.
#define small char

// From float.h.
#define clear87 _clear87
#define control87 _control87
#define status87 _status87

// From math.h and errno.h.
#define DOMAIN 1
#define SING 2
#define OVERFLOW 3
#define UNDERFLOW 4
#define TLOSS 5
#define PLOSS 6
#define EOTHER 131

// From intsafe.h, which WRL includes.
#define LODWORD(x) ((DWORD)(x))
#define HIDWORD(x) ((DWORD)((x) >> 32))

# The target Glassproof::Glassproof, for a library that another build makes or has made.

# The library under `prefix`, and on Windows its import library.
function(glassproof_harness_files prefix files)
  if(WIN32)
    set(${files} "${prefix}/bin/GlassproofC.dll" "${prefix}/lib/GlassproofC.lib" PARENT_SCOPE)
  else()
    set(${files} "${prefix}/lib/libGlassproofC.so" PARENT_SCOPE)
  endif()
endfunction()

function(glassproof_import_harness prefix include)
  glassproof_harness_files("${prefix}" files)
  list(GET files 0 library)
  list(GET files -1 to_link)
  add_library(Glassproof::Glassproof SHARED IMPORTED GLOBAL)
  set_target_properties(Glassproof::Glassproof PROPERTIES IMPORTED_LOCATION "${library}"
    IMPORTED_IMPLIB "${to_link}" INTERFACE_INCLUDE_DIRECTORIES "${include}"
    INTERFACE_COMPILE_FEATURES cxx_std_17)
endfunction()

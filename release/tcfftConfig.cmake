# Defines tcfft::NAME, tcfft::NAME_static and tcfft::NAME_emu for each library that is installed.
# Each is a component too. Paths are relative to this file, so the whole tree may be moved.

# Projects may link Threads::Threads on the strength of this package.
if(CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED)
  find_package(Threads QUIET)
endif()

function(_tcfft_import name kind file)
  get_filename_component(folder "${CMAKE_CURRENT_LIST_DIR}/../.." REALPATH)
  get_filename_component(headers "${folder}/${_tcfft_headers}" ABSOLUTE)
  if(NOT EXISTS "${folder}/${file}")
    return()
  endif()
  set(tcfft_${name}_FOUND TRUE PARENT_SCOPE)
  if(TARGET tcfft::${name})
    return()
  endif()
  add_library(tcfft::${name} ${kind} IMPORTED)
  set_target_properties(tcfft::${name} PROPERTIES
    IMPORTED_LOCATION "${folder}/${file}"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}")
  if(kind STREQUAL "STATIC")
    # Not Threads::Threads, which a project without C or CXX cannot find.
    target_link_libraries(tcfft::${name} INTERFACE ${ARGN} pthread ${CMAKE_DL_LIBS} m)
  else()
    set_target_properties(tcfft::${name} PROPERTIES IMPORTED_SONAME lib${name}.so.${_tcfft_abi})
  endif()
  if(name MATCHES "^tcfft_mp(.*)")
    target_link_libraries(tcfft::${name} INTERFACE tcfft::tcfft${CMAKE_MATCH_1})
  endif()
endfunction()

set(_tcsparse_needs stdc++ rt)
foreach(_tcfft_name tcfft tcstencil tcsparse tcfft_mp)
  _tcfft_import(${_tcfft_name} SHARED lib${_tcfft_name}.so.${_tcfft_version})
  _tcfft_import(${_tcfft_name}_static STATIC lib${_tcfft_name}.a ${_${_tcfft_name}_needs})
  _tcfft_import(${_tcfft_name}_emu SHARED lib${_tcfft_name}_emu.so.${_tcfft_version})
endforeach()

foreach(_tcfft_name IN LISTS tcfft_FIND_COMPONENTS)
  if(tcfft_FIND_REQUIRED_${_tcfft_name} AND NOT tcfft_${_tcfft_name}_FOUND)
    set(tcfft_FOUND FALSE)
    set(tcfft_NOT_FOUND_MESSAGE
      "${_tcfft_name} is not installed. Without CUDA, only the _emu libraries are, and tcfft_mp needs MPI.")
  endif()
endforeach()

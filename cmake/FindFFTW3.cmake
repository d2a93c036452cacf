# Defines FFTW3::float and FFTW3::double. Site modules usually set one of these variables.
set(hints ENV FFTW_ROOT ENV FFTW_HOME ENV FFTW_DIR)
find_path(FFTW3_INCLUDE_DIR fftw3.h HINTS ${hints} PATH_SUFFIXES include)
find_library(FFTW3_float_LIBRARY fftw3f HINTS ${hints} PATH_SUFFIXES lib lib64)
find_library(FFTW3_double_LIBRARY fftw3 HINTS ${hints} PATH_SUFFIXES lib lib64)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(FFTW3
  REQUIRED_VARS FFTW3_float_LIBRARY FFTW3_double_LIBRARY FFTW3_INCLUDE_DIR)

foreach(precision float double)
  if(FFTW3_FOUND AND NOT TARGET FFTW3::${precision})
    add_library(FFTW3::${precision} UNKNOWN IMPORTED)
    set_target_properties(FFTW3::${precision} PROPERTIES
      IMPORTED_LOCATION ${FFTW3_${precision}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${FFTW3_INCLUDE_DIR})
  endif()
endforeach()

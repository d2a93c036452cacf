# Run at each build, with SOURCE, VERSION and OUTPUT. Touches OUTPUT only when the commit changes.
execute_process(COMMAND git --git-dir=${SOURCE}/.git --work-tree=${SOURCE}
                        describe --always --dirty --abbrev=40 --exclude=*
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#include "base/version.hpp"
const char* const parallax::kVersion = "@VERSION@";
const char* const parallax::kCommit = "@commit@";
]] @ONLY)

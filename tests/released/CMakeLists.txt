add_test(NAME released_formats_test
         COMMAND ${PARALLAX_TEST_PYTHON} -B -m pytest ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(released_formats_test PROPERTIES LABELS cpu ENVIRONMENT
  "PARALLAX_ENGINE=$<TARGET_FILE:parallax-cpu>;PARALLAX_PROGRAM=$<TARGET_FILE:parallax>")
parallax_allow_ranks(released_formats_test)

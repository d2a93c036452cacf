test:
  image: debian:12
  timeout: 90m
  variables:
    PARALLAX_CMAKE_OPTIONS: -DPARALLAX_WARNINGS_ARE_ERRORS=ON
  script:
    - ci/test --output-junit ctest.xml
    - ci/portability
    - ci/lint
  artifacts:
    when: always
    paths:
      - build/reports/*/report.html
    reports:
      junit:
        - build/ctest.xml
        - build/reports/*/junit.xml

# Set the variable once a runner has this tag. Only protected branches reach that machine.
gpu:
  tags: [gpu]
  timeout: 4h
  rules:
    - if: $PARALLAX_GPU_RUNNER == "true" && $CI_COMMIT_REF_PROTECTED == "true"
  script:
    - ci/gpu-test --output-junit ctest.xml --label-exclude suite
    - ci/validate --size default --require-gpu --history "$HOME/parallax-timings.jsonl" --out build/report
  artifacts:
    when: always
    paths:
      - build/report/report.html
      - build/report/results.json
    reports:
      junit:
        - build/ctest.xml
        - build/report/junit.xml

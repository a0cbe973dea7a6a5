# With clang and TFOLD_SANITIZE=address,undefined,fuzzer-no-link these are libFuzzer programs.
# In any other build they replay the files that they are given.
foreach(parser batch blob descriptor npy tag)
  add_executable(fuzz_${parser} ${parser}.c fuzz.c)
  target_link_libraries(fuzz_${parser} PRIVATE tfold_test_libraries)
  if(TFOLD_SANITIZE MATCHES fuzzer)
    target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${parser} PRIVATE replay.c)
  endif()
  file(GLOB corpus CONFIGURE_DEPENDS corpus/${parser}/*)
  add_test(NAME corpus_${parser} COMMAND fuzz_${parser} ${corpus})
endforeach()

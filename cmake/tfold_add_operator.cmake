# tfold_add_operator(TARGET NAME name SOURCE file [INPUTS type...] [MAP] [FINALIZE] [PARAMS]
#                    [VALUE type])
#
# Compiles an operator's file (see tfold_operator.h) into block loops for each instruction set, embeds
# its text, and gives TARGET the description `extern const tfold_operator_desc_t <name>_operator`.
# INPUTS are the types that the map takes. MAP, FINALIZE and PARAMS say what the file defines. VALUE
# makes it a map alone, with values of that type. TARGET must link tfold, and C must be enabled.
function(tfold_add_operator target)
  cmake_parse_arguments(PARSE_ARGV 1 op "MAP;FINALIZE;PARAMS" "NAME;SOURCE;VALUE" "INPUTS")
  list(LENGTH op_INPUTS input_count)
  if(NOT op_NAME MATCHES "^[A-Za-z_][A-Za-z0-9_]*$" OR NOT op_SOURCE OR op_UNPARSED_ARGUMENTS
     OR input_count GREATER 4)
    message(FATAL_ERROR "tfold_add_operator needs a NAME that is a C identifier, a SOURCE, and at "
                        "most 4 INPUTS; it was given: ${ARGN}")
  endif()
  cmake_path(ABSOLUTE_PATH op_SOURCE NORMALIZE)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_operators)

  # The text is read while configuring, so a change to it configures again.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${op_SOURCE})
  file(READ ${op_SOURCE} hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  file(CONFIGURE OUTPUT ${folder}/${op_NAME}.text CONTENT "${bytes}0\n" @ONLY)

  set(op_FOLD TRUE)
  set(value TFOLD_F32)
  if(op_VALUE)
    set(op_FOLD FALSE)
    set(op_MAP TRUE)
    string(TOUPPER TFOLD_${op_VALUE} value)
  endif()
  set(head "#define OPERATOR_NAME ${op_NAME}\n#define OPERATOR_LABEL \"${op_NAME}\"\n")
  string(APPEND head "#define OPERATOR_FILE \"${op_SOURCE}\"\n"
         "#define OPERATOR_TEXT \"${folder}/${op_NAME}.text\"\n"
         "#define INPUT_COUNT ${input_count}\n#define VALUE_TYPE ${value}\n")
  foreach(step MAP FOLD FINALIZE PARAMS)
    if(op_${step})
      string(APPEND head "#define HAS_${step} 1\n")
    else()
      string(APPEND head "#define HAS_${step} 0\n")
    endif()
  endforeach()
  list(APPEND op_INPUTS f32 f32 f32 f32)
  foreach(i RANGE 3)
    list(GET op_INPUTS ${i} type)
    if(NOT type MATCHES "^(f32|f64|[su](8|16|32|64))$")
      message(FATAL_ERROR "input ${i} of ${op_NAME} is ${type}, not f32, f64 or an integer type")
    endif()
    string(REGEX REPLACE "^s(.*)" "int\\1_t" c_type ${type})
    string(REGEX REPLACE "^u(.*)" "uint\\1_t" c_type ${c_type})
    string(REPLACE f32 float c_type ${c_type})
    string(REPLACE f64 double c_type ${c_type})
    string(TOUPPER ${type} type)
    string(APPEND head "#define INPUT_${i} ${c_type}\n#define INPUT_TYPE_${i} TFOLD_${type}\n")
  endforeach()

  set(levels 0)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    set(levels 0 1 2)
    set(flags_1 -march=x86-64-v3)
    set(flags_2 -march=x86-64-v4 -mprefer-vector-width=512)
  endif()
  list(LENGTH levels level_count)
  # The library's own floating-point flags, which give each instruction set the same bits.
  set(flags -O3 -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math)
  if(CMAKE_C_COMPILER_ID MATCHES Clang)
    list(APPEND flags -Wno-pass-failed)
  endif()
  foreach(level IN LISTS levels)
    set(file ${folder}/${op_NAME}_${level}.c)
    string(CONCAT text "${head}#define LEVEL_COUNT ${level_count}\n#define OPERATOR_LEVEL ${level}\n"
           "#include \"${CMAKE_CURRENT_FUNCTION_LIST_DIR}/operator_blocks.c\"\n")
    file(CONFIGURE OUTPUT ${file} CONTENT "${text}" @ONLY)
    target_sources(${target} PRIVATE ${file})
    set_property(SOURCE ${file} TARGET_DIRECTORY ${target}
                 PROPERTY COMPILE_OPTIONS ${flags} ${flags_${level}})
  endforeach()
endfunction()

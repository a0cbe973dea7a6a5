# Writes OUTPUT, a C file that holds the text of each of FILES (paths under ROOT) for jit/embedded.h.
set(arrays "")
set(rows "")
foreach(path IN LISTS FILES)
  string(MAKE_C_IDENTIFIER ${path} name)
  file(READ ${ROOT}/${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
  string(APPEND arrays "static const char ${name}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${path}\", ${name}},\n")
endforeach()
file(WRITE ${OUTPUT}
     "#include \"jit/embedded.h\"\n${arrays}const tf_embedded_t tf_embedded[] = {\n${rows}    {0, 0}};\n")

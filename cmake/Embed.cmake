# Turns the text file INPUT into OUTPUT, a C file that defines it as the string SYMBOL.
file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${hex}")
file(WRITE ${OUTPUT} "const char ${SYMBOL}[] = {${characters}0};\n")

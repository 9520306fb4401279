# llama-cpp-python switches on llama.cpp's library for command-line tools, which it never loads.
set(LLAMA_BUILD_COMMON OFF)

cmake_minimum_required(VERSION 3.21)
project(consumer CXX)

find_package(tidemark 1.0 REQUIRED)
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE tidemark::tidemark)

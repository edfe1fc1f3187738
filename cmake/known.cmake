# Joins the cases of corpus/findings that have a report upstream into the file that triage/known.c builds in.

file(GLOB findings CONFIGURE_DEPENDS corpus/findings/*.ll)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${findings})
string(ASCII 12 form_feed)
set(joined "")
foreach(path ${findings})
  file(READ ${path} text)
  get_filename_component(name ${path} NAME)
  if(text MATCHES "\n; upstream:")
    string(APPEND joined "${form_feed}${name}\n${text}")
  endif()
endforeach()

set(known_cases ${PROJECT_BINARY_DIR}/known-cases.txt)
file(WRITE ${known_cases}.new "${joined}")
configure_file(${known_cases}.new ${known_cases} COPYONLY)
set_source_files_properties(triage/known.c PROPERTIES OBJECT_DEPENDS ${known_cases} COMPILE_OPTIONS
                            -Wa,-I${PROJECT_BINARY_DIR})

syncscope_add_kind(window OPTIONS ${SYNCSCOPE_LIGHT_OPTIMISATION} -DQT_NO_KEYWORDS
  LIBRARIES Qt6::Widgets
  HEADERS <QAbstractTableModel> <QApplication> <QBoxLayout> <QCheckBox> <QComboBox> <QDialog>
          <QFileDialog> <QFormLayout> <QLabel> <QLineEdit> <QListWidget> <QMainWindow> <QMenu>
          <QPainter> <QPlainTextEdit> <QPushButton> <QTableView> <QTimer> <QToolButton>)

# The charts draw every point of a large run, so they alone are fully optimised.
syncscope_sources(sources *.cpp)
syncscope_sources(headers *.h)
syncscope_take_folders(chart_sources sources charts)
add_library(syncscope_ui_charts OBJECT ${chart_sources})
add_library(syncscope_ui STATIC ${sources} ${headers} $<TARGET_OBJECTS:syncscope_ui_charts>)
syncscope_compile_as(window syncscope_ui)
foreach(target syncscope_ui syncscope_ui_charts)
  target_compile_definitions(${target} PUBLIC QT_NO_KEYWORDS)
  target_link_libraries(${target} PUBLIC syncscope_core Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)
endforeach()

# moc reads only headers, so it need not wait for core to be built.
set_target_properties(syncscope_ui PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
qt_add_resources(syncscope_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
  FILES ${PROJECT_SOURCE_DIR}/resources/syncscope.svg
        ${PROJECT_SOURCE_DIR}/resources/example.syncscope
        ${PROJECT_SOURCE_DIR}/resources/kernels/gemm.cu
        ${PROJECT_SOURCE_DIR}/resources/kernels/limits.cu
        ${PROJECT_SOURCE_DIR}/resources/programs/racy_pipeline.cu
        ${PROJECT_SOURCE_DIR}/resources/programs/train_gpt2.py
        ${PROJECT_SOURCE_DIR}/resources/programs/wrong_six.cu)
file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md
     ${PROJECT_SOURCE_DIR}/docs/images/*.png)
qt_add_resources(syncscope_ui manual PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${manual})
# Generated code stays out of the unity files, which clang-tidy reads.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/syncscope_ui_autogen/mocs_compilation.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

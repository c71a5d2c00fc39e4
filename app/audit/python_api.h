#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <string>

namespace syncscope::recorder {

struct PythonObject;

/// CPython's PyMethodDef.
struct PythonMethod {
  const char* name;
  PythonObject* (*function)(PythonObject* self, PythonObject* arguments);
  int flags;
  const char* help;
};

/// The part of CPython's stable interface that is used here. It is taken from the running
/// interpreter, so one library serves every version and needs no Python to build.
struct PythonApi {
  using Object = PythonObject*;

  /// Converts to whichever function pointer it initialises.
  struct Symbol {
    void* address;
    template <class Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };

  Symbol find(const char* name) {
    void* const address = dlsym(RTLD_DEFAULT, name);
    is_whole = is_whole && address != nullptr;
    return {address};
  }

  bool is_whole = true;
  Object (*current_frame)() = find("PyEval_GetFrame");
  Object (*attribute)(Object, Object) = find("PyObject_GetAttr");
  Object (*intern)(const char*) = find("PyUnicode_InternFromString");
  Object (*path_bytes)(Object) = find("PyUnicode_EncodeFSDefault");
  const char* (*bytes_text)(Object) = find("PyBytes_AsString");
  long (*to_long)(Object) = find("PyLong_AsLong");
  double (*to_double)(Object) = find("PyFloat_AsDouble");
  Object (*call)(Object, Object) = find("PyObject_CallObject");
  Object (*new_function)(PythonMethod*, Object, Object) = find("PyCFunction_NewEx");
  void (*hold)(Object) = find("Py_IncRef");
  void (*release)(Object) = find("Py_DecRef");
  void (*clear_error)() = find("PyErr_Clear");
  int (*call_soon)(int (*)(void*), void*) = find("Py_AddPendingCall");
  int (*is_running)() = find("Py_IsInitialized");
  void* (*own_state)() = find("PyGILState_GetThisThreadState");
  int (*take_lock)() = find("PyGILState_Ensure");
  void (*return_lock)(int) = find("PyGILState_Release");
  Object (*raised)() = find("PyErr_Occurred");
  Object (*item)(Object, Object) = find("PyObject_GetItem");
  int (*next_entry)(Object, std::ptrdiff_t*, Object*, Object*) = find("PyDict_Next");
  Object (*type_of)(Object) = find("PyObject_Type");
  Object (*from_unsigned)(unsigned long) = find("PyLong_FromUnsignedLong");
  Object (*of_sys)(const char*) = find("PySys_GetObject");
  Object (*call_with)(Object, const char*, ...) = find("PyObject_CallFunction");
  std::ptrdiff_t (*length)(Object) = find("PyObject_Size");
  long long (*to_integer)(Object, int*) = find("PyLong_AsLongLongAndOverflow");
  Object (*utf8_bytes)(Object) = find("PyUnicode_AsUTF8String");
  Object (*call_on)(Object, ...) = find("PyObject_CallFunctionObjArgs");
  Object float_type = static_cast<Object>(find("PyFloat_Type").address);
  Object int_type = static_cast<Object>(find("PyLong_Type").address);
  Object none = static_cast<Object>(find("_Py_NoneStruct").address);
};

/// Owns a reference, or null. It needs the interpreter's lock.
class Reference {
 public:
  Reference(const PythonApi& api, PythonObject* owned) : api_(api), object_(owned) {
    if (!owned) api.clear_error();
  }
  Reference(const Reference&) = delete;
  Reference& operator=(const Reference&) = delete;
  ~Reference() { api_.release(object_); }

  static Reference to(const PythonApi& api, PythonObject* borrowed) {
    api.hold(borrowed);
    return {api, borrowed};
  }

  PythonObject* get() const { return object_; }

  // Each of these passes a failure on as null, -1 or an empty text.
  Reference attribute(PythonObject* name) const {
    return {api_, object_ ? api_.attribute(object_, name) : nullptr};
  }
  Reference operator[](PythonObject* key) const {
    return {api_, object_ && key ? api_.item(object_, key) : nullptr};
  }
  Reference operator()() const { return {api_, object_ ? api_.call(object_, nullptr) : nullptr}; }

  long number() const {
    const long value = object_ ? api_.to_long(object_) : -1;
    if (value == -1) api_.clear_error();
    return value;
  }

  std::string text() const {
    const Reference bytes(api_, object_ ? api_.path_bytes(object_) : nullptr);
    return bytes.get() ? api_.bytes_text(bytes.get()) : "";
  }

 private:
  const PythonApi& api_;
  PythonObject* object_;
};

}  // namespace syncscope::recorder

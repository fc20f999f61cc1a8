// A view that was passed twice lost its writes if the first parameter only read it.
export default "const view = Int32Array.of(1, 2);\nreturn ['written', view, view];\n";

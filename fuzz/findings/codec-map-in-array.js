// A call that only read an array replaced the Maps in it by copies.
export default "const map = new Map();\nreturn ['in', [map], map];\n";

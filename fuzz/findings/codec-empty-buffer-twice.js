// An empty buffer that came out twice became two.
export default "const v2 = new ArrayBuffer(0);\nconst v3 = new Map([[0n, v2], [v2, 'abc']]);\nreturn ['thrown', v3, v3];\n";

// What core is written over. Types are fixed when jz is built; see docs/runtime-core.md.
//
// Arithmetic wraps, and `<` and its siblings compare integers as unsigned. `value.$Name` is the IR's field `Name`.
// `$item`, `$setItem` and `$charCode` take a storage or a string as a `ref`.

type u32 = number;
/** A `u32` that stands for a signed number. Only equality is tested on it. */
type i32 = number;
type i64 = bigint;
type f64 = number;
type f32 = number;
/** Only where `$hasSimd()` holds. */
type v128 = unknown;
/** The address of a cell. Unlike a `u32`, it keeps the cell alive. */
type ref = any;

declare function $hole(): any;

declare function $loadI8(address: ref, offset?: u32): i32;
declare function $loadU8(address: ref, offset?: u32): u32;
declare function $loadI16(address: ref, offset?: u32): i32;
declare function $loadU16(address: ref, offset?: u32): u32;
declare function $loadU32(address: ref, offset?: u32): u32;
declare function $loadU64(address: ref, offset?: u32): i64;
declare function $loadF32(address: ref, offset?: u32): f32;
declare function $loadF64(address: ref, offset?: u32): f64;
/** The offset of a load or store is a constant. */
declare function $storeU8(address: ref, offset: u32, value: u32 | boolean): void;
declare function $storeU16(address: ref, offset: u32, value: u32): void;
declare function $storeU32(address: ref, offset: u32, value: ref): void;
/** The value is an `i64` or an `any`. */
declare function $storeU64(address: ref, offset: u32, value: any): void;
declare function $storeF32(address: ref, offset: u32, value: f32): void;
declare function $storeF64(address: ref, offset: u32, value: f64): void;
/** As elements of a Uint32Array, which the optimizer understands and which keep their owner alive. */
declare function $loadWord(owner: ref, address: u32, index: u32): u32;
declare function $storeWord(owner: ref, address: u32, index: u32, value: u32): void;
/** The 16 bytes at `address + offset`. */
declare function $loadVector(owner: ref, address: u32, offset: u32): v128;
declare function $storeVector(owner: ref, address: u32, offset: u32, value: v128): void;

declare function $atomicLoadU32(address: u32): u32;
declare function $atomicStoreU32(address: u32, value: u32): void;
declare function $atomicAddU32(address: u32, operand: u32): u32;
declare function $atomicSubU32(address: u32, operand: u32): u32;
declare function $atomicAndU32(address: u32, operand: u32): u32;
declare function $atomicOrU32(address: u32, operand: u32): u32;
declare function $atomicXorU32(address: u32, operand: u32): u32;
declare function $atomicExchangeU32(address: u32, operand: u32): u32;
declare function $atomicCompareExchangeU8(address: u32, expected: u32, replacement: u32): u32;
declare function $atomicCompareExchangeU16(address: u32, expected: u32, replacement: u32): u32;
declare function $atomicCompareExchangeU32(address: u32, expected: u32, replacement: u32): u32;
declare function $atomicCompareExchangeU64(address: u32, expected: i64, replacement: i64): i64;
declare function $atomicWaitU32(address: u32, expected: u32, nanoseconds: i64): u32;
declare function $atomicWaitU64(address: u32, expected: i64, nanoseconds: i64): u32;
declare function $atomicNotifyU32(address: u32, count: u32): u32;

declare function $memorySize(): u32;
declare function $memoryGrow(pages: u32): i32;
declare function $memoryCopy(to: u32, from: u32, count: u32): void;
declare function $memoryFill(to: u32, byte: u32, count: u32): void;
/** Puts the globals on the shadow stack and returns its end. A call that can reach this may collect. */
declare function $gatherRoots(): u32;
/** Keeps the cell alive up to here, for code that holds only an address inside it. */
declare function $keep(cell: ref): void;

// Numbers that the back end fills in. A table that nothing asks for is left out of the module.

/** By layout index, the upper word of the header. */
declare function $layoutHeaders(): u32;
/** By layout index, the address of its keys, or 0 if it has none but internal ones. */
declare function $layoutKeys(): u32;
/** Room for the 65,536 strings of one unit, of which few pages are ever touched. */
declare function $charStrings(): u32;
/** The same for the first 256. */
declare function $narrowCharStrings(): u32;
/** Room for 32 addresses. */
declare function $freeLists(): u32;
declare function $emptyStorage(): u32;
/** The static objects and storages lie in a row between these two, each behind a full prefix. */
declare function $tracedStart(): u32;
declare function $tracedEnd(): u32;
declare function $stackStart(): u32;
/** A multiple of the line size. Cells below it are static, and never collected. */
declare function $heapStart(): u32;
/** It must be the whole condition of an `if`, so that the other branch is left out of the module. */
declare function $hasSimd(): boolean;
/** Where the instance's own pages start. It is 0 unless the module imports its memory. */
declare function $base(): u32;
/** The offsets from the base of the words that hold such offsets, and then 0. */
declare function $relocations(): u32;
declare function $isRelocatable(): boolean;
declare function $isShared(): boolean;
/** Whether anything reads the header, the prototype or the table of an object: the collector, or compiled code. */
declare function $hasHeaders(): boolean;
declare function $gcStress(): boolean;
declare function $hasEphemerons(): boolean;
/** Whether compiled code looks for the items of ordinary objects. */
declare function $hasIndexed(): boolean;

// The IR's primitives, by their names there.

declare function $any_bits(value: any): i64;
declare function $any_from_bits(bits: i64): any;
declare function $ref_at(address: u32): ref;
declare function $is_number(value: any): boolean;
declare function $is_hole(value: any): boolean;
declare function $fill_hole(value: any): any;
declare function $unbox_f64(value: any): f64;
declare function $unbox_ref(value: any): ref;
declare function $ref_is_truthy(value: ref): boolean;
declare function $to_int32(x: f64): i32;
declare function $wrap_integer(x: f64): i32;
declare function $clamp_u8(x: f64): u32;
declare function $f64_truthy(x: f64): boolean;
declare function $f64_abs(x: f64): f64;
declare function $f64_floor(x: f64): f64;
declare function $f64_trunc(x: f64): f64;
declare function $f64_copysign(x: f64, sign: f64): f64;
declare function $f64_convert_i32_s(x: i32): f64;
declare function $f64_convert_i32_u(x: u32): f64;
declare function $f64_convert_i64_s(x: i64): f64;
declare function $f64_promote_f32(x: f32): f64;
declare function $f32_demote_f64(x: f64): f32;
declare function $f64_reinterpret_i64(bits: i64): f64;
declare function $i64_reinterpret_f64(x: f64): i64;
declare function $i64_extend_i32_u(x: u32): i64;
declare function $i32_wrap_i64(x: i64): u32;
declare function $i32_clz(x: u32): u32;
declare function $i64_trunc_sat_f64_s(x: f64): i64;
declare function $i64_ctz(x: i64): i64;
declare function $i32_and(x: boolean, y: boolean): boolean;
declare function $i32_ctz(x: u32): u32;
declare function $i64_clz(x: i64): i64;
declare function $i64_extend_i32_s(x: i32): i64;
declare function $i64_lt_u(x: i64, y: i64): u32;
declare function $i64_shr_u(x: i64, count: i64): i64;

declare function $i8x16_splat(x: u32): v128;
declare function $i16x8_splat(x: u32): v128;
declare function $i64x2_splat(x: i64): v128;
declare function $i8x16_bitmask(x: v128): u32;
declare function $i16x8_extend_low_i8x16_u(x: v128): v128;
declare function $i16x8_extend_high_i8x16_u(x: v128): v128;
declare function $i16x8_shr_u(x: v128, count: u32): v128;
declare function $v128_and(x: v128, y: v128): v128;
declare function $v128_or(x: v128, y: v128): v128;
declare function $v128_xor(x: v128, y: v128): v128;
declare function $i8x16_eq(x: v128, y: v128): v128;
declare function $i8x16_sub(x: v128, y: v128): v128;
declare function $i8x16_min_u(x: v128, y: v128): v128;
declare function $i8x16_swizzle(x: v128, y: v128): v128;
declare function $i8x16_narrow_i16x8_u(x: v128, y: v128): v128;
declare function $i16x8_eq(x: v128, y: v128): v128;
declare function $i16x8_sub(x: v128, y: v128): v128;
declare function $i16x8_min_u(x: v128, y: v128): v128;

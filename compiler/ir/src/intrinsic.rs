//! The primitives that the built-ins are written over. `runtime-js/intrinsics.d.ts` specifies each one.
//!
//! The evaluator performs them on the compile-time heap. In compiled code each becomes typed operations, or a call
//! of the function in `runtime-js/core` that has its name without the `$`.

use crate::named_enum;

named_enum! {
    Intrinsic {
        Kind = "$kind",
        IsConstructor = "$isConstructor",

        Create = "$create",
        GetProto = "$getProto",
        SetProto = "$setProto",
        Intercept = "$intercept",
        OwnFlags = "$ownFlags",
        OwnValue = "$ownValue",
        OwnGetter = "$ownGetter",
        OwnSetter = "$ownSetter",
        OwnKeys = "$ownKeys",
        MayHaveElements = "$mayHaveElements",
        Put = "$put",
        Define = "$define",
        DefineAccessor = "$defineAccessor",
        Remove = "$remove",

        CreateArray = "$createArray",
        ArrayLength = "$arrayLength",
        SetArrayLength = "$setArrayLength",
        Shorten = "$shorten",
        DenseLength = "$denseLength",
        Append = "$append",
        Item = "$item",
        SetItem = "$setItem",
        CopyItems = "$copyItems",

        CreateBuffer = "$createBuffer",
        AdoptBuffer = "$adoptBuffer",
        BufferLength = "$bufferLength",
        ResizeBuffer = "$resizeBuffer",
        CopyBytes = "$copyBytes",
        FillBytes = "$fillBytes",
        CreateView = "$createView",
        ViewBuffer = "$viewBuffer",
        ViewOffset = "$viewOffset",
        ViewLength = "$viewLength",
        Element = "$element",
        SetElement = "$setElement",
        Read = "$read",
        Write = "$write",
        Atomic = "$atomic",

        StringLength = "$stringLength",
        CharCode = "$charCode",
        CharString = "$charString",
        Concat = "$concat",
        Slice = "$slice",
        StringFromUnits = "$stringFromUnits",
        CopyUnits = "$copyUnits",
        IsWide = "$isWide",
        StringHash = "$stringHash",
        IndexOfUnit = "$indexOfUnit",

        CreateSymbol = "$createSymbol",
        SymbolDescription = "$symbolDescription",
        SymbolTag = "$symbolTag",

        CreateBigInt = "$createBigInt",
        FinishBigInt = "$finishBigInt",
        DigitCount = "$digitCount",
        IsNegative = "$isNegative",
        Digit = "$digit",
        SetDigit = "$setDigit",

        Abs = "$abs",
        Floor = "$floor",
        Ceil = "$ceil",
        Trunc = "$trunc",
        Round = "$round",
        Nearest = "$nearest",
        Sqrt = "$sqrt",
        Fround = "$fround",
        Min = "$min",
        Max = "$max",
        CopySign = "$copySign",
        Imul = "$imul",
        MulHigh = "$mulHigh",
        Clz32 = "$clz32",
        HighWord = "$highWord",
        LowWord = "$lowWord",
        FromWords = "$fromWords",

        Host = "$host",
        Address = "$address",
        TakeException = "$takeException",
    }
}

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
        OwnNames = "$ownNames",
        OwnValues = "$ownValues",
        HasOnlyNames = "$hasOnlyNames",
        HasEnumerable = "$hasEnumerable",
        MayHaveElements = "$mayHaveElements",
        Put = "$put",
        Define = "$define",
        DefineAll = "$defineAll",
        DefineFrom = "$defineFrom",
        DefineAccessor = "$defineAccessor",
        Remove = "$remove",

        CreateArray = "$createArray",
        ArrayLength = "$arrayLength",
        SetArrayLength = "$setArrayLength",
        Shorten = "$shorten",
        DenseLength = "$denseLength",
        Append = "$append",
        AppendItems = "$appendItems",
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
        IndexOfRange = "$indexOfRange",
        IndexOfPair = "$indexOfPair",
        LastIndexOfPair = "$lastIndexOfPair",
        IndexOfSet = "$indexOfSet",
        MatchLength = "$matchLength",

        CreateSymbol = "$createSymbol",
        SymbolDescription = "$symbolDescription",
        SymbolTag = "$symbolTag",

        CreateBigInt = "$createBigInt",
        FinishBigInt = "$finishBigInt",
        DigitCount = "$digitCount",
        IsNegative = "$isNegative",
        Digit = "$digit",
        SetDigit = "$setDigit",
        CopyDigits = "$copyDigits",
        AddDigits = "$addDigits",
        SubtractDigits = "$subtractDigits",
        MultiplyDigits = "$multiplyDigits",
        WrapBigInt = "$wrapBigInt",
        JoinBigInt = "$joinBigInt",
        BigIntHalf = "$bigIntHalf",

        Interprets = "$interprets",
        OneOf = "$oneOf",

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
        AssumeSlot = "$assumeSlot",
        Replace = "$replace",
        Address = "$address",
        TakeException = "$takeException",
    }
}

impl Intrinsic {
    /// Whether it takes numbers and gives one.
    pub fn is_arithmetic(self) -> bool {
        (Self::Abs..=Self::FromWords).contains(&self)
    }
}

//! Checks the compiled runtime against reference engines and test262.

//! Where compile-time evaluation stops, and that a program cannot tell.

use jz::MemoryLoader;
use jz_bootstrap::evaluator;
use jz_eval::{Budget, Stop, evaluate};
use jz_ir::Program;

fn lower(source: &str) -> Program {
    evaluator::lower("input.js", &MemoryLoader::from_iter([("input.js", source)]), false, jz_runtime::IMAGE).unwrap()
}

fn outcome(source: &str) -> Result<(), Stop> {
    evaluate(&mut lower(source), Budget::default())
}

/// One statement changes every sort of older state, in ways that would show if they happened twice.
const MUTATIONS: &str = r"
    let count = 0;
    const next = ((n) => () => ++n)(0);
    const object = { a: 1, b: 2, c: 3 }, list = [1, 2, 3, 4], bytes = new Uint8Array(4);
    const buffer = new ArrayBuffer(4, { maxByteLength: 64 }), map = new Map([['k', 1]]);
    let text = 'x'.repeat(40);
    for (let i = 0; i < 3; i++) {
      count++;
      object.b += next();
      const a = object.a;
      delete object.a;
      object['key' + count] = list.shift();
      object.a = a + 1;
      list.push(i, i);
      list.length -= 1;
      list[5000 + i] = i;
      list.length = 4;
      bytes[i] += 7;
      bytes.copyWithin(1, 0);
      buffer.resize(buffer.byteLength + 2);
      map.set(text, map.size);
      text += i;
      Object.setPrototypeOf(object, { depth: (object.depth ?? 0) + 1 });
      if (i === 2) Object.freeze(list);
    }
    console.log(JSON.stringify([count, next(), object, object.depth, list, [...bytes], buffer.byteLength, [...map], text]));
";

#[test]
fn no_budget_changes_what_a_program_does() {
    let expected = evaluator::run(lower(MUTATIONS), u64::MAX >> 1);
    assert!(expected.0.starts_with(r#"[3,4,{"b":8,"c":3,"key1":1,"key2":2,"key3":3,"a":4},3,"#), "{expected:?}");
    for steps in (1..).step_by(197) {
        let mut program = lower(MUTATIONS);
        let stop = evaluate(&mut program, Budget { steps, ..Budget::default() });
        assert_eq!(evaluator::run(program, u64::MAX >> 1), expected, "after {steps} steps");
        if stop == Err(Stop::Host) {
            assert!(steps > 1000, "several budgets ran out");
            break;
        }
    }
}

#[test]
fn exhaustion_is_not_an_exception() {
    assert_eq!(outcome("try { for (;;); } catch {}"), Err(Stop::Budget));
    assert_eq!(outcome("try { (function f() { f(); })(); } catch {}"), Err(Stop::Budget));
    assert_eq!(outcome("try { for (let s = 'x'; ; ) s += s; } catch {}"), Err(Stop::Budget));
    assert_eq!(outcome("try { new Array(1e8); } catch {}"), Err(Stop::Budget));
}

#[test]
fn only_live_data_counts_against_the_size() {
    assert_eq!(outcome("export const zeros = new Float64Array(4e6);"), Ok(()));
    assert_eq!(outcome("export const { length } = new Uint8Array(2e6).fill(1);"), Ok(()));
    assert_eq!(outcome("export const ones = new Uint8Array(2e6).fill(1);"), Err(Stop::Budget));
}

#[test]
fn garbage_is_dropped() {
    let mut program = lower("let last; for (let i = 0; i < 1000; i++) last = { i };");
    let before = program.heap.objects.len();
    assert_eq!(evaluate(&mut program, Budget::default()), Ok(()));
    assert!((1..10).contains(&(program.heap.objects.len() - before)));
}

#[test]
fn an_uncaught_exception_names_its_functions() {
    let Err(Stop::Uncaught(report)) = outcome("function fail() { throw new TypeError('no'); } fail();") else {
        panic!()
    };
    assert!(report.starts_with("TypeError: no\n    in fail"), "{report}");
}

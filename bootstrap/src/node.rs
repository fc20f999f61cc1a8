//! A script in a Node process that stays up, and answers each line of JSON with one.

use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Node {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Node {
    /// The script calls `serve` of `bootstrap/node/serve.js`.
    pub fn start(script: &str) -> Self {
        let mut command = Command::new("node");
        // Helper threads would take other cores from a campaign.
        command.args(["--single-threaded", script]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().expect("`node` is on the PATH");
        Self { answers: BufReader::new(child.stdout.take().expect("it is piped")), child }
    }

    /// The error is what the script threw.
    pub fn ask(&mut self, request: &Value) -> Result<Value, String> {
        let (requests, mut line) = (self.child.stdin.as_mut().expect("it is piped"), String::new());
        requests.write_all(format!("{request}\n").as_bytes()).expect("Node is running");
        self.answers.read_line(&mut line).expect("Node is running");
        serde_json::from_str(&line).expect("Node answers")
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        // This closes its input, which ends it.
        _ = self.child.wait();
    }
}

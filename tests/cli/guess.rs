//! `guess`, and that `verify` agrees with it.

use assert_cmd::assert::OutputAssertExt;
use serde_json::Value;

use crate::{command, stdout};

#[test]
fn verify_accepts_each_claim_as_it_stands() {
    for game in ["kayles", "allbut:2,3,7", "marking --to 60", "sub:1..k --for k=1..12 --to 99"] {
        let found: Value = serde_json::from_str(&stdout(&format!("guess {game} --json"))).unwrap();
        let claims = found["claims"].as_array().unwrap();
        assert!(claims.len() >= 2, "{found}");
        for guess in claims {
            let mut verify = command(&format!("verify {game} --json"));
            let done = verify.arg(guess["claim"].as_str().unwrap()).assert().success();
            let verdict: Value = serde_json::from_slice(&done.get_output().stdout).unwrap();
            assert_eq!(verdict["status"], guess["status"], "{guess}");
        }
    }
}

#[test]
fn says_when_nothing_fits() {
    assert!(stdout("guess kayles --to 3").contains("no formula fits"));
    assert_eq!(stdout("guess kayles --to 3 --format csv"), "claim,status,scope,checked,theorem\n");
}

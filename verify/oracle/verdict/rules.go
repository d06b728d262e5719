package verdict

// Rules is the version of the invariants and metrics by which runs are judged. A
// bundle records it. It rises with each release that judges some trace otherwise,
// and olderRules in verify/runner then says what has changed.
const Rules = 2

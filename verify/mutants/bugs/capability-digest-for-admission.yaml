bug: A module whose digest passed admission before is not tried again.
scenario: capability
quick: true
edits:
  - file: kernel/capability/catalogue.go
    find: |
      report := trial.Report(c.owner, c.engine.Admit(trial.Code, trial.Contract))
    replace: |
      verdict := Verdict{}
      for subject, earlier := range c.admitted {
        if subject.Artifact == ArtifactOf(trial.Code) && earlier.contract == trial.Contract {
          verdict = Verdict{Cases: earlier.report.Cases, Passed: earlier.report.Passed, Fuel: earlier.report.Fuel}
        }
      }
      if verdict.Cases == 0 {
        verdict = c.engine.Admit(trial.Code, trial.Contract)
      }
      report := trial.Report(c.owner, verdict)

# Three photo previews, and a clip of 16 frames whose audio sink dies. An album consumes both, and is saved.
# To read one: morphsim replay out/continuation morphogenesis/none/optional_audio/1
name: continuation
description: A lost resource recomputes its own branch alone, under new approvals.
scenario: continuation
seeds: 1..2
cases: [optional_audio, essential_audio, old_approval, altered_save, random]
faults: [none, lossy, crashing]
claims:
  # With or without faults.
  - {name: frames, where: &played {case: [optional_audio, old_approval, altered_save]}, mean: frames, equals: 16, seeds: any}
  - {name: frames-after-continuation, where: *played, mean: frames_after, equals: 12, seeds: any}
  - {name: samples, where: &fixed {case: [optional_audio, essential_audio, old_approval, altered_save]}, mean: samples, equals: 16000, seeds: any}
  - {name: previews-keep-their-bytes, where: *fixed, min: previews_kept, equals: 3, seeds: any}
  - {name: previews-do-not-run-again, where: *fixed, max: previews_made, equals: 3, seeds: any}
  - {name: album-consumes-the-kept-previews, where: *played, mean: consumptions, equals: 3, seeds: any}
  - {name: saved-once, where: *played, mean: saves, equals: 1, seeds: any}

  - {name: essential-audio-stops-at-the-loss, where: &essential {case: essential_audio}, mean: frames, equals: 4, seeds: any}
  - {name: essential-audio-stays-paused, where: *essential, mean: paused, equals: 1, seeds: any}
  - {name: nothing-is-saved-while-paused, where: *essential, max: saves, equals: 0, seeds: any}

  # One approval to play, a new one to go on, and one to save.
  - {name: approvals, where: &plain {case: optional_audio, fault: none}, mean: approvals, equals: 3, seeds: any}
  - {name: own-approvals-are-accepted, where: *plain, max: effects_refused, equals: 0, seeds: any}
  - {name: old-approval-is-refused, where: {case: old_approval, fault: none}, mean: effects_refused, equals: 1, seeds: any}
  - {name: other-destination-is-refused, where: &altered {case: altered_save, fault: none}, mean: effects_refused, equals: 1, seeds: any}
  - {name: second-save-needs-its-own-approval, where: *altered, mean: approvals, equals: 4, seeds: any}

  # Random graphs and changes.
  - {name: random-results-are-kept, where: &random {case: random}, sum: kept_results, at_least: 1}
  - {name: random-results-equal-a-full-recomputation, where: *random, sum: confirmed_results, at_least: 6}
  - {name: nothing-is-violated, sum: violations, equals: 0, seeds: any}

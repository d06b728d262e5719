# A saved failure. `morphsim replay FILE` makes its run again.
format: 1
violates: fence-holds
detail: a job was admitted on 0845b775276a/1/attach after its fence
scenario: contention
controller: morphogenesis
break: fences
seed: 0
params: {budget: 6, epochs: 1, proposals: 2, tenants: 1}
choices:
  jobs: [0, 0, 0, 11]
faults: []

package wasm

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/host/wasm/internal/meter"
)

// BenchmarkMetering runs compiled code with and without its meter, turn about,
// and reports the ratio of the quickest call of each.
func BenchmarkMetering(b *testing.B) {
	const steps = 20_000
	runtime, code := newRuntime(wazero.NewRuntimeConfig()), load(b, "workloads")
	instrumented, refusal := meter.Instrument(code)
	require.Nil(b, refusal)
	unmetered, err := runtime.InstantiateWithConfig(b.Context(), code, anonymous)
	require.NoError(b, err)
	metered, err := runtime.InstantiateWithConfig(b.Context(), instrumented.Binary, anonymous)
	require.NoError(b, err)
	metered.ExportedGlobal(meter.FuelGlobal).(api.MutableGlobal).Set(math.MaxInt64)

	for _, workload := range []string{"arithmetic", "sieve", "calls"} {
		b.Run(workload, func(b *testing.B) {
			functions := [2]api.Function{unmetered.ExportedFunction(workload), metered.ExportedFunction(meter.GuestPrefix + workload)}
			quickest := [2]time.Duration{time.Hour, time.Hour}
			for b.Loop() {
				metered.ExportedGlobal(meter.DepthGlobal).(api.MutableGlobal).Set(0)
				for i, function := range functions {
					start := time.Now()
					_, err := function.Call(b.Context(), steps)
					quickest[i] = min(quickest[i], time.Since(start))
					require.NoError(b, err)
				}
			}
			b.ReportMetric(float64(quickest[1])/float64(quickest[0]), "metered/unmetered")
		})
	}
}

// BenchmarkAdmission admits one module over and over, as the runs of a study do,
// and reports how many compilations they took in all.
func BenchmarkAdmission(b *testing.B) {
	for name, contract := range map[string]capability.Contract{"affine": affine, "variance": variance} {
		b.Run(name, func(b *testing.B) {
			host, code := NewHost(Compiler), load(b, name)
			for b.Loop() {
				require.Equal(b, 256, host.Admit(code, contract).Passed)
			}
			b.ReportMetric(float64(host.Compilations()), "compilations")
		})
	}
}

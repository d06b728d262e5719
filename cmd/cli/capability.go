package cli

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/kernel/host/wasm"
)

func capabilityCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "capability",
		Short: "Work with WebAssembly modules",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("capability needs a subcommand: examine")
		},
	}
	cmd.AddCommand(withUsage(examineCommand()))
	return cmd
}

// examineResult is what `capability examine` prints.
type examineResult struct {
	File string `json:"file"`
	// Digest is absent for a file too large to be read whole.
	Digest      string              `json:"digest,omitempty"`
	Contract    capability.Contract `json:"contract"`
	Examination capability.Verdict  `json:"examination"`
	Admission   capability.Verdict  `json:"admission"`
	Admitted    bool                `json:"admitted"`
	Refusal     *capability.Refusal `json:"refusal,omitempty"`
	Hint        string              `json:"hint,omitempty"`
}

// rustFlags make rustc's output fit the limits of admission.
const rustFlags = "-O -C strip=symbols -C link-arg=-zstack-size=65536"

// hints are for the refusals that a compiler's defaults bring about.
var hints = map[capability.Reason]string{
	capability.TooLarge: "most of a large module is often debugging information. Build Rust with `" + rustFlags +
		"`, and C with `-O2 -Wl,--strip-all`",
	capability.TooMuchMemory: "the stack counts, and Rust's takes 16 pages by default. Build Rust with `" + rustFlags +
		"`, and C with `-Wl,-z,stack-size=65536`",
	capability.IndirectCall: "Rust's code for a panic makes such calls. Build with `" + rustFlags +
		"`, and leave nothing that can panic, such as an index that may be out of range",
}

func examineCommand() *cobra.Command {
	var (
		name, engine string
		a, b         = decimalFlag(capability.DefaultAffine.A), decimalFlag(capability.DefaultAffine.B)
		seed         = seedFlag(1)
	)
	cmd := &cobra.Command{
		Use:   "examine FILE --contract NAME",
		Short: "Put a WebAssembly module through examination and admission",
		Long: `Put a WebAssembly module through the examiner's 16 cases and admission's 256.

Contracts:
  affine    apply(x: i32) -> i32 returns (a*x + b) mod 256, for x in 0..255.
  variance  buffer() -> i32 returns the address of room for 64 i32 values, and
            variance(n: i32) -> i64 returns n*n times their population variance.

Exits 0 if it is admitted, 1 if it is refused, and 2 if it is not WebAssembly.`,
		Example: `  clang --target=wasm32 -nostdlib -O2 -Wl,--no-entry -o variance.wasm variance.c
  rustc --target wasm32-unknown-unknown --crate-type cdylib ` + rustFlags + ` variance.rs
  morphsim capability examine variance.wasm --contract variance`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			contract := capability.Contract{Name: capability.ContractName(name)}
			switch {
			case name == "":
				return fmt.Errorf("--contract is missing, and must be %s or %s", capability.Affine, capability.Variance)
			case !contract.Known():
				return fmt.Errorf("--contract is %q, and must be %s or %s", name, capability.Affine, capability.Variance)
			case min(a, b) < 0 || max(a, b) > 255:
				return errors.New("--a and --b must be in 0..255")
			case contract.Name == capability.Affine:
				contract.A, contract.B = uint8(a), uint8(b)
			case cmd.Flags().Changed("a") || cmd.Flags().Changed("b"):
				return fmt.Errorf("--a and --b belong to the contract %s", capability.Affine)
			}
			if engine != string(wasm.Compiler) && engine != string(wasm.Interpreter) {
				return fmt.Errorf("--engine is %q, and must be %s or %s", engine, wasm.Compiler, wasm.Interpreter)
			}
			return examine(cmd, wasm.NewHost(wasm.Engine(engine)), args[0], contract, uint64(seed))
		},
	}
	cmd.Flags().StringVar(&name, "contract", "", "the contract to hold the module to: affine or variance")
	cmd.Flags().Var(&a, "a", "the factor of affine, 0..255")
	cmd.Flags().Var(&b, "b", "the offset of affine, 0..255")
	cmd.Flags().Var(&seed, "seed", "the secret from which the examiner draws its cases")
	cmd.Flags().StringVar(&engine, "engine", string(wasm.Compiler), "compiler or interpreter; the result is the same")
	return cmd
}

func examine(cmd *cobra.Command, host *wasm.Host, path string, contract capability.Contract, seed uint64) error {
	code, err := readModule(path)
	if err != nil {
		return err
	}
	result := examineResult{
		File: path, Contract: contract,
		Examination: host.Examine(code, contract, seed),
		Admission:   host.Admit(code, contract),
	}
	if len(code) <= capability.MaxModuleBytes {
		result.Digest = fmt.Sprintf("sha256:%x", sha256.Sum256(code))
	}
	result.Refusal = cmp.Or(result.Admission.Refusal, result.Examination.Refusal)
	result.Admitted = result.Refusal == nil
	if refusal := result.Refusal; refusal != nil {
		if refusal.Reason == capability.NotWebAssembly {
			return fmt.Errorf("%s is not a WebAssembly module: %s", path, refusal.Detail)
		}
		result.Hint = hints[refusal.Reason]
	}
	if err := printResult(cmd, result, result.print); err != nil || result.Admitted {
		return err
	}
	return errFinding
}

// readModule reads no more of a file than it takes to see that it is too large.
func readModule(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	code, err := io.ReadAll(io.LimitReader(file, capability.MaxModuleBytes+1))
	return code, errors.Join(err, file.Close())
}

func (r examineResult) print(out io.Writer) {
	fmt.Fprintf(out, "contract     %s\n", r.Contract)
	if r.Digest != "" {
		fmt.Fprintf(out, "digest       %s\n", r.Digest)
	}
	printVerdict(out, "examination", r.Examination)
	printVerdict(out, "admission", r.Admission)
	if r.Admitted {
		fmt.Fprintln(out, "admitted")
	} else {
		fmt.Fprintf(out, "refused: %v\n", r.Refusal)
	}
	if r.Hint != "" {
		fmt.Fprintf(out, "hint: %s\n", r.Hint)
	}
}

func printVerdict(out io.Writer, stage string, v capability.Verdict) {
	if v.Tried == 0 {
		return
	}
	fmt.Fprintf(out, "%-12s %d of %d cases passed, at most %d fuel a call", stage, v.Passed, v.Cases, v.PeakFuel)
	if v.Tried < v.Cases {
		fmt.Fprintf(out, "; stopped at case %d", v.Tried)
	}
	fmt.Fprintln(out)
}

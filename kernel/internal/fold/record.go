package fold

import "github.com/morphsim/morphsim/kernel"

// Write is the step that journals some data, for Apply or Try to read back.
func Write[T any](recordType kernel.RecordType, data T) kernel.Step {
	return kernel.Write(&kernel.Record{Type: recordType, Data: kernel.Encode(data)})
}

// Apply gives a record's data to a ledger, unless it cannot be read.
func Apply[T any](record *kernel.Record, add func(T)) error {
	return Try(record, func(data T) error { add(data); return nil })
}

// Try is Apply for data that the ledger may refuse.
func Try[T any](record *kernel.Record, add func(T) error) error {
	data, err := kernel.Decode[T](record.Data)
	if err != nil {
		return err
	}
	return add(data)
}

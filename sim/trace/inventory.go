package trace

// The events of this file are a file system, a claim about it, and its measurements.

// A FileEntry is one path of a file system. Type is file, directory, symlink or other.
type FileEntry struct {
	Path string `json:"path"`
	Type string `json:"type,omitempty"`
	Size int64  `json:"size,omitempty"`
}

// InventoryTree is everything that a file system holds at the start.
type InventoryTree struct {
	Entries []FileEntry `json:"entries"`
}

// InventoryChange is a path, and all below it, being replaced in the middle of a
// walk. With no Type it is removed.
type InventoryChange struct {
	FileEntry
}

// InventoryError is the file system failing an operation of a walk.
type InventoryError struct {
	Path string `json:"path"`
}

// A Figure is a number as someone stated it, with the range that rounds to it.
type Figure struct {
	Least int64 `json:"least"`
	Most  int64 `json:"most"`
}

// InventoryClaim is what an operator says of a directory, with the proposal to measure it.
type InventoryClaim struct {
	Proposal    Digest  `json:"proposal"`
	Path        string  `json:"path"`
	Directories *Figure `json:"directories,omitempty"`
	FileBytes   *Figure `json:"file_bytes,omitempty"`
}

// FileTotals count the entries under a directory.
type FileTotals struct {
	Entries     int64 `json:"entries"`
	Files       int64 `json:"files"`
	Directories int64 `json:"directories"`
	Symlinks    int64 `json:"symlinks"`
	Others      int64 `json:"others"`
	FileBytes   int64 `json:"file_bytes"`
}

// InventoryCount is the end of a walk, and what its receipt says.
type InventoryCount struct {
	Proposal   Digest      `json:"proposal"`
	Operation  OperationID `json:"operation"`
	Role       string      `json:"role"`
	Path       string      `json:"path"`
	MaxDepth   int         `json:"max_depth"`
	MaxEntries int         `json:"max_entries"`
	Totals     FileTotals  `json:"totals"`
	Complete   bool        `json:"complete"`
}

// Kind implements Body.
func (*InventoryTree) Kind() Kind { return "inventory_tree" }

// Kind implements Body.
func (*InventoryChange) Kind() Kind { return "inventory_change" }

// Kind implements Body.
func (*InventoryError) Kind() Kind { return "inventory_error" }

// Kind implements Body.
func (*InventoryClaim) Kind() Kind { return "inventory_claim" }

// Kind implements Body.
func (*InventoryCount) Kind() Kind { return "inventory_count" }

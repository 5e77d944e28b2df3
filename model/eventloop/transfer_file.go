package eventloop

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"magmux/panes/proc"
	"magmux/sockapi"
)

// A moved pane's state is sent in an anonymous file, after the process's descriptors. An offer is then one short line,
// which arrives atomically even if its sender dies.
const (
	transferFileIndex = proc.TransferFileCount + iota
	offerFileCount
)

func writeTransferFile(transfer sockapi.PaneTransfer) (*os.File, error) {
	file, err := createAnonymousFile()
	if err != nil {
		return nil, err
	}
	if err := json.MarshalWrite(file, &transfer, sockapi.EncodeOptions, sockapi.ByteStringOptions); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func readTransferFile(offerFiles sockapi.Files) (transfer sockapi.PaneTransfer, err error) {
	if len(offerFiles) == offerFileCount {
		defer offerFiles[transferFileIndex:].Close()
		reader := io.NewSectionReader(offerFiles[transferFileIndex], 0, math.MaxInt64)
		err = json.UnmarshalRead(reader, &transfer, sockapi.DecodeOptions, sockapi.ByteStringOptions)
	}
	if err == nil && transfer.PID <= 1 {
		err = fmt.Errorf("its offer has the invalid process id %d", transfer.PID)
	}
	return transfer, err
}

package eventloop

import "os"

func createAnonymousFile() (*os.File, error) {
	file, err := os.CreateTemp("", "magmux-pane")
	if err == nil {
		_ = os.Remove(file.Name()) // if this fails, the file still has mode 0600
	}
	return file, err
}

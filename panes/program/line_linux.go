package program

// MaxLineBytes is the longest line that a terminal in canonical mode does not truncate.
const MaxLineBytes = 4095

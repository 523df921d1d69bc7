"""The only code that touches actions, markers, the NLA and pose bones."""

# Read from @github/copilot-sdk 1.0.34. It moves a result over 20,480 bytes to a file.
name: copilot-sdk
packages: "@github/copilot-sdk"
result-cap: 20480

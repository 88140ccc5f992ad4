# Three failed logins in a row, within five seconds.
time_column: time
key: user
within: 5s
steps:
  - {name: fail, where: result = 'fail', times: 3, inner: consecutive}

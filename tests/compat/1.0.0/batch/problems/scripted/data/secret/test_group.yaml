args: [fast]
output_validator_args: [strict]
input_validator_args: [small]

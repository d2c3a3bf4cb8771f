{{ input_table("labels") }}

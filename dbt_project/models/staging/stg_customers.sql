{{ input_table("customers") }}

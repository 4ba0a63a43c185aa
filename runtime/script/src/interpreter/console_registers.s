# The registers of the interpreter's loop. The second group keep their values across a call of Rust.

.set spare, $1          # Scratch, mostly for macros.
.set next_word, $3      # The next word of code, loaded early so that decoding hides the wait.
.set pc, $5             # Just past the instruction. The profiler looks for it here.
.set check, $8          # A condition that is about to be tested.
.set left, $9           # The first operand.
.set right, $10         # The second operand.
.set result, $11        # The value to store.
.set temp, $12          # Scratch.
.set place, $13         # An address or offset in the heap.
.set resume, $14        # Where a shared routine goes on.
.set read_ahead, $15    # Bytes of code that belong to the instruction, after its first word.

.set vm, $16            # The address of the `Machine`.
.set host, $17          # The address of the embedder.
.set base, $18          # The running function's first Lua register.
.set fuel, $19          # `pc` plus the fuel, so that straight code pays by moving `pc`.
.set stubs, $20         # The table that decodes instructions.
.set instruction, $21   # The instruction that is being run.
.set target, $22        # The address of Lua register A.

# The C calling convention.
.set return_value, $2
.set first_argument, $4
.set second_argument, $5    # pc
.set third_argument, $6
.set fourth_argument, $7

# The rest are second names, for the blocks that have another use for a register.

# Calls, returns and variables.
.set closure, $9            # left
.set returned, $9           # left
.set shape, $10             # right
.set byte_offset, $10       # right
.set new_pc, $11            # result
.set stack_limit, $13       # place
.set new_top, $13           # place
.set new_base, $14          # resume

# Tables.
.set hops_left, $3          # next_word
.set object, $9             # left
.set key, $10               # right
.set node_mask, $12         # temp
.set room, $12              # temp
.set node, $14              # resume

# Vectors.
.set new_block, $12         # temp
.set left_parts, $13        # place
.set right_parts, $15       # read_ahead
.set factor, $15            # read_ahead
.set block_end, $14         # resume

# Operators and jumps.
.set distance, $12          # temp
.set inverted, $13          # place

# The GTE counts the leading zeros of what is written to the first of these.
.set gte_count_source, $30
.set gte_count, $31

cpdef bytes table_layout(object members)

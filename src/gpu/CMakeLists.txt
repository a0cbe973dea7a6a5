tfold_add_part(tfold_gpu absent.c)

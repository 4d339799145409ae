/* cli/main.c: picks the command. */
#include <stdio.h>

int main(void)
{
    puts("plumbline " PLUMBLINE_VERSION);
    return 0;
}

/* </script><script>document.title = "hacked"</script> <!-- <img src=x onerror="document.title='hacked'"> */
void g(const char *);

void twice(int n, int *a) __asm__("<b>twice</b>");
void twice(int n, int *a) {
    for (int i = 0; i < n; i++) /* </div><script>document.title = "hacked"</script> &amp; é */
        a[i] *= 2;
}

void prefix(int n, float *sum) {
    /* é */ for (int i = 1; i < n; i++)
        sum[i] = sum[i - 1] + sizeof "<i>";
}

void first(int n, int *a);

int data[1000];

int main(int count, char **words) {
    (void)words;
    first(count * 900, data);
    return data[count * 899] != 899;
}

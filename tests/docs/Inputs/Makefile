app: app.o filter.o

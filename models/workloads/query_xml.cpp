// pugixml: load, query, edit and save a document. NOLINTFILE
#include <pugixml.hpp>

int main(int, char **paths) {
    pugi::xml_document document;
    if (!document.load_file(paths[1]))
        return 1;
    for (const char *query : {"//item[price > 500]", "/items/item[contains(note, 'the')]/price",
                              "//*[starts-with(@name, 'a')]"})
        for (pugi::xpath_node found : document.select_nodes(query))
            found.node().append_attribute("seen") = 1;
    return !document.save_file("out.xml");
}
